import Foundation

/// JSON from a file or from memory. It words the errors of reading it, so that each names the file,
/// the item and the key at fault.
struct JSONFile {
  /// An item's place in the array or the object that holds it.
  enum ItemName: CustomStringConvertible {
    case index(Int)
    case key(String)

    var description: String {
      switch self {
      case .index(let index): "item \(index + 1) (index \(index))"
      case .key(let key): "item \"\(key)\""
      }
    }
  }

  private static let commonSlips: String = """
    Look for a missing comma or bracket, comments, NaN or Infinity, quotes other than straight \
    double ones, and lines around the JSON, such as Markdown's.
    """

  private let name: String
  private var data: Data = .init()

  init(url: URL) throws {
    name = url.isFileURL ? url.path : url.absoluteString
    data = try contents(of: url)
    try check(size: data.count)
  }

  init(data: Data) throws {
    name = "The JSON"
    self.data = data
    try check(size: data.count)
  }

  func read<T>(with decoder: JSONDecoder, _ body: @escaping (any Decoder) throws -> T) throws -> T {
    do {
      return try FillingDecoder.read(data, with: decoder, body)
    } catch let error as DecodingError {
      // Only Apple's Foundation says where the fault is.
      var cause: Any = JSONFile.commonSlips
      if case .dataCorrupted(let context) = error, let parser = context.underlyingError as NSError?
      {
        cause = parser.userInfo[NSDebugDescriptionErrorKey] ?? cause
      }
      throw failure("it is not valid JSON. \(cause)")
    } catch let fault as FillingDecoder.Fault {
      let item: ItemName? = fault.keys.first?.intValue.map(ItemName.index)
      throw failure(fault, in: item, depth: item == nil ? 0 : 1)
    }
  }

  /// `depth` is the number of keys that lead to the item.
  func failure(_ fault: FillingDecoder.Fault, in item: ItemName?, depth: Int) -> RosterError {
    var cause: String = fault.reason + "."
    if let type = fault.type.map(withoutOptional) as? any RawRepresentable.Type {
      cause += JSONFile.listOfCases(type)
    }
    return failure(cause, item: item, key: fault.keys.dropFirst(depth))
  }

  func failure(
    _ cause: String, code: RosterError.Code = .invalidValue, item: ItemName? = nil,
    key: ArraySlice<any CodingKey> = []
  ) -> RosterError {
    let path: String = key.map { $0.intValue.map { "[\($0)]" } ?? ".\($0.stringValue)" }.joined()
    let parts: [String?] = [
      name, item?.description,
      path.isEmpty ? nil : "key \"\(path.trimmingPrefix("."))\"",
    ]
    return RosterError(code, "\(parts.compactMap { $0 }.joined(separator: ", ")): \(cause)")
  }

  private static func listOfCases<T: RawRepresentable>(_ type: T.Type) -> String {
    let cases: [T.RawValue] = allCases(of: type).map(\.rawValue)
    return cases.isEmpty ? "" : " Its cases are \(cases)."
  }

  /// Reads the file in pieces, because a pipe or a device has no size to ask for.
  private func contents(of url: URL) throws -> Data {
    guard url.isFileURL else { throw failure("it is not a file URL.", code: .cannotOpen) }
    var data = Data()
    var size: Int = (try? url.resourceValues(forKeys: [.fileSizeKey]).fileSize) ?? 0
    do {
      let file = try FileHandle(forReadingFrom: url)
      defer { try? file.close() }
      while size <= Limits.jsonFileSize, let piece = try file.read(upToCount: 4 << 20),
        !piece.isEmpty
      {
        data.append(piece)
        size = data.count
      }
    } catch {
      var isFolder: ObjCBool = false
      guard FileManager.default.fileExists(atPath: url.path, isDirectory: &isFolder) else {
        throw failure("there is no such file.", code: .notFound)
      }
      throw failure(
        isFolder.boolValue ? "it is a folder." : "it cannot be read. \(error.localizedDescription)",
        code: .cannotOpen)
    }
    if size > 0 { try check(size: size) }
    return data
  }

  private func check(size: Int) throws {
    guard size <= Limits.jsonFileSize else {
      throw failure(
        "it is past the limit of \(Limits.jsonFileSize >> 20) MiB. Split it into smaller files.",
        code: .limitExceeded)
    }
    guard size > 0 else { throw failure("it is empty.") }
  }
}
