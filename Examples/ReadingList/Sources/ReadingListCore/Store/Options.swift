import Foundation
import Roster
import RosterSync

/// Which store to open, and how far to fill it.
public struct Options: Sendable {
  /// A command line that cannot be understood.
  public struct UsageError: Error, CustomStringConvertible {
    public let description: String
  }

  public static let usage: String = """
    Usage: reading-list [--store PATH] [--rows COUNT] [--sync URL]
      --store PATH   Keep the list in this file.
      --rows COUNT   Add made-up entries until there are so many.
      --sync URL     Sync with this CouchDB database. The password is read from
                     ROSTER_COUCHDB_PASSWORD, and the user from ROSTER_COUCHDB_USER (default: admin).
                     With ROSTER_SYNC_KEY, 32 random bytes in Base64, the server can read nothing.
    """

  private var path: String?
  private(set) var rows: Int = 0
  private(set) var server: CouchDB?
  private(set) var key: SyncKey?

  /// The user's own list.
  public init() {}

  /// Reads the arguments that follow the program's name.
  public init(arguments: [String]) throws(UsageError) {
    var rest: ArraySlice<String> = arguments[...]
    while let option: String = rest.popFirst() {
      switch (option, rest.popFirst()) {
      case ("--store", let value?) where !value.isEmpty && !value.hasPrefix("--"): path = value
      case ("--store", _): throw UsageError(description: "--store needs a path.")
      case ("--rows", let value):
        guard let count: Int = value.flatMap({ Int($0) }), (0...10_000_000).contains(count) else {
          throw UsageError(description: "--rows needs a number from 0 to 10000000.")
        }
        rows = count
      case ("--sync", let value):
        server = try Options.server(at: value)
        key = try Options.key()
      default: throw UsageError(description: "\(option) is not an option.")
      }
    }
  }

  private static func server(at address: String?) throws(UsageError) -> CouchDB {
    let settings: [String: String] = ProcessInfo.processInfo.environment
    guard let url = address.flatMap({ URL(string: $0) }),
      let password = settings["ROSTER_COUCHDB_PASSWORD"]
    else {
      throw UsageError(description: "--sync needs an address, and ROSTER_COUCHDB_PASSWORD.")
    }
    do {
      return try CouchDB(
        database: url, user: settings["ROSTER_COUCHDB_USER"] ?? "admin", password: password)
    } catch {
      throw UsageError(description: "\(error)")
    }
  }

  /// An app on a phone would read it from the keychain.
  private static func key() throws(UsageError) -> SyncKey? {
    guard let text = ProcessInfo.processInfo.environment["ROSTER_SYNC_KEY"] else { return nil }
    guard let key = try? SyncKey(data: Data(base64Encoded: text) ?? Data()) else {
      throw UsageError(description: "ROSTER_SYNC_KEY must be 32 bytes in Base64.")
    }
    return key
  }

  /// Made-up entries stay out of the user's own list, unless `--store` names it.
  var location: StoreLocation {
    path.map { .file(URL(filePath: $0)) } ?? .named(rows > 0 ? "Generated" : "ReadingList")
  }
}
