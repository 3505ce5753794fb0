import Foundation
import RosterStore

/// An `NSKeyedArchiver` archive, or a plain property list, read without making any of its classes.
struct KeyedArchive {
  typealias PropertyListValue = BinaryPropertyList.PropertyListValue

  private let list: BinaryPropertyList
  /// The index in the list of each archived object. A plain property list has none.
  private(set) var objects: [Int] = []
  private var root: PropertyListValue

  init(_ bytes: [UInt8]) throws {
    list = try BinaryPropertyList(bytes)
    root = try list.value(list.top)
    let top: [String: PropertyListValue] = try fields(of: root)
    guard case .array(let objects) = top["$objects"], let entry = top["$top"] else { return }
    self.objects = objects
    root = try fields(of: entry)["root"] ?? .null
  }

  /// The value at an index of the list, or the object that it refers to.
  func value(_ index: Int) throws -> PropertyListValue {
    let value: PropertyListValue = try list.value(index)
    guard case .uid(let uid) = value else { return value }
    guard uid < objects.count else { throw BinaryPropertyList.damaged }
    return uid == 0 ? .null : try list.value(objects[uid])
  }

  /// The index in the list of the object that `value(_:)` would read. Two references to the same
  /// archived object give the same index.
  func identity(_ index: Int) throws -> Int {
    guard case .uid(let uid) = try list.value(index), uid < objects.count else { return index }
    return objects[uid]
  }

  /// A dictionary's values by key, with references followed. It is empty for any other value.
  func fields(of object: PropertyListValue) throws -> [String: PropertyListValue] {
    guard case .dictionary(let keys, let values) = object else { return [:] }
    return try zip(keys, values).reduce(into: [:]) { fields, pair in
      fields[try value(pair.0).text ?? ""] = try value(pair.1)
    }
  }

  /// The root object, as the JSON that `Codable` would write for the matching Swift type. An object
  /// of one of the app's own classes becomes a JSON object with the keys that it encoded.
  func json() throws -> Data {
    var room: Int = Limits.valueSize
    func plain(_ value: PropertyListValue, depth: Int) throws -> Any {
      // Limit the size and the depth. Objects may be shared, or refer to themselves, so a small
      // archive can expand without end.
      room -= 64 + (value.text?.utf8.count ?? 0)
      guard depth < 32, room > 0 else {
        throw Misfit("its archive is too deep or too large. Import it as Data")
      }
      switch value {
      case .null, .uid: return NSNull()
      case .bool(let truth): return truth
      case .integer(let number): return number
      case .real(let number): return number.isFinite ? number : "\(number)"
      case .text(let text): return text
      case .data(let bytes):
        room -= bytes.count
        return Data(bytes).base64EncodedString()
      case .array(let items): return try items.map { try plain(self.value($0), depth: depth + 1) }
      case .dictionary:
        if let inner: PropertyListValue = try unwrapping(value) {
          return try plain(inner, depth: depth + 1)
        }
        return try fields(of: value).filter { $0.key != "$class" }
          .mapValues { try plain($0, depth: depth + 1) }
      }
    }
    return try JSONSerialization.data(
      withJSONObject: plain(root, depth: 0), options: .fragmentsAllowed)
  }

  /// The plain value inside an archived `NSArray`, `NSDate` or the like; nil for another object.
  private func unwrapping(_ object: PropertyListValue) throws -> PropertyListValue? {
    let fields: [String: PropertyListValue] = try fields(of: object)
    if case .array(let keys) = fields["NS.keys"], case .array(let values) = fields["NS.objects"] {
      guard try keys.allSatisfy({ try value($0).text != nil }) else {
        throw Misfit("its archive has keys that are not text. Import it as Data")
      }
      return .dictionary(keys: keys, values: values)
    }
    if case .data(let bytes) = fields["NS.uuidbytes"], let uuid = UUID(bytes: bytes) {
      return .text(uuid.uuidString)
    }
    return ["NS.objects", "NS.string", "NS.data", "NS.time", "NS.relative"].lazy
      .compactMap { fields[$0] }.first
  }
}

extension UUID {
  init?(bytes: [UInt8]) {
    guard bytes.count == 16 else { return nil }
    self.init(uuid: bytes.withUnsafeBytes { $0.loadUnaligned(as: uuid_t.self) })
  }
}
