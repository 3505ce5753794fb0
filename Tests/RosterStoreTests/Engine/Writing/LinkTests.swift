import RosterStore
import TestSupport
import Testing

@Suite struct LinkTests {
  private struct Song: Model { var id = 0 }

  private struct Playlist: Model {
    var id = 0
    var songs: [Reference<Song>] = []
  }

  @Test func eachChangeToAnArrayLeavesJustItsOwnLinks() async throws {
    let store = try openStore(Song.self, Playlist.self)
    let songs = [1, 2, 12].map { Song(id: $0) }
    try await store.add(contentsOf: songs)
    for ids in [[], [1], [12], [12, 1], [12, 1, 1, 2], [1, 2], [1, 2, 12], [1], []] {
      try await store.save(Playlist(songs: ids.map { Reference(id: $0) }))
      for song in songs {
        let holders = try await store.total(Playlist.self, where: .related(\.songs, to: song))
        #expect(holders == (ids.contains(song.id) ? 1 : 0), "\(song.id) in \(ids)")
      }
    }
    try await store.update(Playlist.self, id: 0) { $0.songs = [Reference(id: 1)] }
    await #expect(throws: RosterError.self) {
      try await store.update(Playlist.self, id: 0) { $0.songs.append(Reference(id: 9)) }
    }
  }
}
