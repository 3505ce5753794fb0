import Foundation
import RosterStore
import TestSupport
import Testing

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The three nodes that `Scripts/couchdb-cluster.sh` has started, with a load balancer's view of them.
struct TestCluster: Sendable {
  static let nodes: [String] = (TestDatabase.environment["ROSTER_CLUSTER"] ?? "")
    .split(separator: " ").map { String($0) }

  /// The last node is down for as long as this file exists.
  private let outage = URL(filePath: TestDatabase.environment["ROSTER_CLUSTER_OUTAGE"] ?? "")
  /// The nodes that are up. The first gets the next request.
  private let queue = Locked<[String]>(TestCluster.nodes)
  private let session = PrivateSession()

  /// Sends each request to the next node that is up.
  func balancer() -> WatchedTransport {
    WatchedTransport { [queue] request in
      let node: String = queue.withLock { nodes in
        let first: String = nodes.removeFirst()
        nodes.append(first)
        return first
      }
      var parts = URLComponents(string: request.url?.absoluteString ?? "")
      parts?.port = URL(string: node)?.port
      request.url = parts?.url
      return nil
    }
  }

  func killLastNode() async throws {
    queue.exchange(Array(Self.nodes.dropLast()))
    try Data().write(to: outage)
    try await eventually { await connectedCount(at: Self.nodes[2]) == 0 }
  }

  /// Returns once the node is in touch with the others.
  func restartLastNode() async throws {
    try FileManager.default.removeItem(at: outage)
    try await eventually { await connectedCount(at: Self.nodes[2]) == 3 }
    queue.exchange(Self.nodes)
  }

  /// How many nodes this one is in touch with, itself included. Zero if it does not answer.
  private func connectedCount(at node: String) async -> Int {
    guard let url = URL(string: "\(node)/_membership") else { return 0 }
    let admin: CouchClient.Credential = .basic(user: "admin", password: TestDatabase.password)
    var request = URLRequest(url: url)
    request.setValue("Basic \(admin.secret)", forHTTPHeaderField: "Authorization")
    guard let reply = try? await session.send(request),
      let lists = try? reply.decoded([String: [String]].self)
    else { return 0 }
    return lists["all_nodes"]?.count ?? 0
  }
}

extension Trait where Self == ConditionTrait {
  static var needsCluster: Self {
    .enabled(if: TestCluster.nodes.count == 3, "Run it through Scripts/couchdb-cluster.sh")
  }
}
