import Foundation

/// Keeps each chunk as the attachment of a document of its own. Its id has no `CouchDocument.prefix`,
/// so a round passes it over.
struct CouchAssets: AssetServer {
  private struct Deletion: Encodable {
    let id: String
    let revision: String
    let isDeleted: Bool = true

    enum CodingKeys: String, CodingKey {
      case id = "_id"
      case revision = "_rev"
      case isDeleted = "_deleted"
    }
  }

  private static let prefix: String = "chunk-"

  let client: CouchClient
  /// The name of the database that the store is bound to.
  let database: String

  func missingChunks(among names: [String]) async throws -> [String] {
    let revisions: [String: String] = try await revisions(of: names)
    return names.filter { revisions[$0] == nil }
  }

  func chunk(named name: String) async throws -> Data? {
    let reply: HTTPReply = try await client.send(
      "GET", path(of: name), to: database, expecting: [404])
    return reply.status == 404 ? nil : reply.body
  }

  func saveChunk(_ chunk: Data, named name: String) async throws {
    let reply: HTTPReply = try await put(chunk, at: path(of: name))
    guard reply.status == 409, let revision = try await revisions(of: [name])[name] else { return }
    // If this meets a conflict too, another device has just replaced it.
    _ = try await put(chunk, at: "\(path(of: name))?rev=\(revision.escaped)")
  }

  func deleteChunks(named names: [String]) async throws {
    let deletions: [Deletion] = try await revisions(of: names).map {
      Deletion(id: CouchAssets.prefix + $0, revision: $1)
    }
    guard !deletions.isEmpty else { return }
    try await client.send("POST", "_bulk_docs", body: ["docs": deletions], to: database)
  }

  private func put(_ chunk: Data, at path: String) async throws -> HTTPReply {
    let body = HTTPBody(data: chunk, type: "application/octet-stream")
    return try await client.send("PUT", path, bytes: body, to: database, expecting: [409])
  }

  /// A chunk's name is short and plain, so it can stand in a path.
  private func path(of name: String) -> String { "\(CouchAssets.prefix)\(name)/bytes" }

  /// For each of the chunks that exist.
  private func revisions(of names: [String]) async throws -> [String: String] {
    let found: CouchLookup = try await client.send(
      "POST", "_all_docs", body: ["keys": names.map { CouchAssets.prefix + $0 }], to: database
    ).decoded()
    var revisions: [String: String] = [:]
    for (name, row) in zip(names, found.rows) where row.value?.deleted != true {
      revisions[name] = row.value?.rev
    }
    return revisions
  }
}
