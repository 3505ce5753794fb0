import Foundation

/// Where a service keeps the bytes of assets: chunks of about 512 KiB, each under a name.
///
/// Chunks are not among the changes that a service fetches, so rows never wait for them. A name has
/// at most 64 lowercase letters, digits and hyphens. These calls may run at once, and beside a round.
public protocol AssetServer: Sendable {
  /// Those of up to 200 names that the server has no chunk for.
  func missingChunks(among names: [String]) async throws -> [String]
  /// Nil if the server does not have it.
  func chunk(named name: String) async throws -> Data?
  /// Replaces any chunk of that name.
  func saveChunk(_ chunk: Data, named name: String) async throws
  /// Deletes those of up to 200 chunks that exist.
  func deleteChunks(named names: [String]) async throws
}
