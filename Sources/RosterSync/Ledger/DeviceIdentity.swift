import Foundation
import RosterStore

/// Who this store is in a record's `saves`, and the number of its last save.
///
/// Two stores with one id could take each other's saves for their own. So a store that has been
/// copied or restored takes a new id. It notices that by the file of `RoundLock`, which lies beside
/// the store: a copy has another such file, and a store that was put back is older than its own.
struct DeviceIdentity: Sendable {
  private(set) var device: Int64
  private(set) var lastSave: Int64
  /// The number that the file system gives the lock's file.
  private var place: Int64

  init(on connection: Connection) throws {
    device = try connection.setting("device").integer ?? 0
    lastSave = try connection.setting("lastSave").integer ?? 0
    place = try connection.setting("place").integer ?? 0
  }

  func save(on connection: Connection) throws {
    for (name, value) in [("device", device), ("lastSave", lastSave), ("place", place)] {
      try connection.set(name, to: .integer(value))
    }
  }

  mutating func renew() { device = .random(in: 1..<1 << 48) }

  /// The steps are random, so that two stores which share an id unawares do not share numbers too.
  mutating func countSave() { lastSave += .random(in: 1...1 << 16) }

  /// Takes a new id if the store is a copy, or has none. Returns whether it did.
  mutating func renewIfCopied(by lock: RoundLock) throws -> Bool {
    let attributes: [FileAttributeKey: Any] = try FileManager.default.attributesOfItem(
      atPath: lock.path)
    let found = Int64(truncatingIfNeeded: attributes[.systemFileNumber] as? UInt64 ?? 0)
    let noted: String = (try? String(contentsOfFile: lock.path, encoding: .utf8)) ?? ""
    guard device == 0 || place != found || Int64(noted) ?? 0 > lastSave else { return false }
    renew()
    place = found
    lastSave = max(lastSave, min(Int64(noted) ?? 0, 1 << 59))
    return true
  }

  /// Notes the last save's number in the lock's file. Without it only one of the checks is lost.
  func note(in lock: RoundLock) {
    try? String(lastSave).write(toFile: lock.path, atomically: false, encoding: .utf8)
  }
}
