import Foundation
import RosterStore

/// A service's `AssetServer`, with each chunk checked, and sealed if there is a key.
struct ChunkServer: Sendable {
  /// What the server has for a chunk.
  enum Copy: Sendable {
    case whole([UInt8])
    case missing
    case damaged
  }

  /// The most chunks that one call names.
  static let pageSize: Int = 200

  let server: any AssetServer
  let cipher: Cipher?

  func missing(among chunks: [AssetChunk]) async throws -> Set<AssetChunk> {
    let names: [String] = try chunks.map(name)
    let missing = Set<String>(try await server.missingChunks(among: names))
    return Set(zip(chunks, names).filter { missing.contains($1) }.map(\.0))
  }

  func fetch(_ chunk: AssetChunk) async throws -> Copy {
    let name: String = try name(of: chunk)
    guard let data = try await server.chunk(named: name) else { return .missing }
    let payload: ArraySlice<UInt8>? =
      if let cipher { cipher.open(data, as: name)?.payload } else { ArraySlice(data) }
    guard let payload, payload.count == chunk.end - chunk.start + 8,
      payload.suffix(8).elementsEqual(sum(of: payload.dropLast(8), in: chunk))
    else { return .damaged }
    return .whole(Array(payload.dropLast(8)))
  }

  func save(_ bytes: [UInt8], as chunk: AssetChunk) async throws {
    let name: String = try name(of: chunk)
    let payload: [UInt8] = bytes + sum(of: bytes[...], in: chunk)
    let data: Data = try cipher?.seal(payload, named: chunk.name, as: name) ?? Data(payload)
    try await server.saveChunk(data, named: name)
  }

  func delete(_ asset: StoredAsset) async throws {
    for page in asset.chunks().pages(of: ChunkServer.pageSize) {
      try await server.deleteChunks(named: page.map(name))
    }
  }

  private func name(of chunk: AssetChunk) throws -> String {
    try cipher?.alias(of: chunk.name) ?? chunk.name
  }

  private func sum(of bytes: ArraySlice<UInt8>, in chunk: AssetChunk) -> [UInt8] {
    withUnsafeBytes(of: chunk.sum(of: bytes).littleEndian) { Array($0) }
  }
}

extension Array {
  /// The elements in runs of at most `size`.
  func pages(of size: Int) -> [[Element]] {
    stride(from: 0, to: count, by: size).map { Array(self[$0...].prefix(size)) }
  }
}
