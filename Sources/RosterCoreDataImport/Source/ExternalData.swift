import Foundation
import RosterStore

/// Reads an attribute that allows external storage. Each value has one of two forms: the byte 1
/// followed by the data, or the byte 2 followed by a file's name and a zero byte. The file is in a
/// folder beside the store.
struct ExternalData {
  private let folder: URL

  /// Returns nil for an attribute whose values are the data itself.
  init?(
    _ columns: [SourceColumn], _ declared: [CachedProperty], of family: EntityFamily,
    in source: SourceStore
  ) throws {
    let store: String = source.url.deletingPathExtension().lastPathComponent
    folder = source.url.deletingLastPathComponent()
      .appending(path: ".\(store)_SUPPORT/_EXTERNAL_DATA")
    guard declared.isEmpty else {
      guard declared.contains(where: \.isExternal) else { return nil }
      return
    }
    guard columns.contains(where: { $0.type == "BLOB" }) else { return nil }
    // With no cached model, judge by the values. Every one must have one of the two forms, and
    // either a value must name a file, or the folder for such files must exist.
    let value = "coalesce(\(columns.map(\.sqlName.quoted).joined(separator: ", ")), NULL)"
    let forms: [SQLValue] = try source.connection.rows(
      """
      SELECT DISTINCT CASE WHEN substr(\(value), 1, 1) = x'01' THEN 1 \
      WHEN substr(\(value), 1, 1) = x'02' AND length(\(value)) <= 64 AND substr(\(value), -1) = x'00' \
      AND CAST(substr(\(value), 2) AS TEXT) GLOB '????*' \
      AND CAST(substr(\(value), 2) AS TEXT) NOT GLOB '*[^ -~]*' THEN 2 ELSE 0 END \
      FROM \(family.table.sqlName.quoted) WHERE \(value) IS NOT NULL AND \(family.sqlTest)
      """
    ).map { $0[0] }
    guard !forms.contains(.integer(0)) else { return nil }
    let namesFile = forms.contains(.integer(2))
    guard namesFile || FileManager.default.fileExists(atPath: folder.path) else { return nil }
  }

  func contents(of value: SQLValue) throws -> SQLValue {
    guard case .blob(let bytes) = value, let form = bytes.first else { return value }
    if form == 1 { return .blob(Array(bytes.dropFirst())) }
    let name = String(decoding: bytes.dropFirst().prefix { $0 != 0 }, as: UTF8.self)
    guard form == 2, !name.utf8.contains(UInt8(ascii: "/")) else {
      throw Misfit("it is not in a known form of external storage")
    }
    let file: URL = folder.appending(path: name)
    guard let facts = try? file.resourceValues(forKeys: [.isRegularFileKey, .fileSizeKey]),
      facts.isRegularFile == true
    else { throw Misfit("its data should be in \(file.path), which is missing") }
    guard facts.fileSize ?? 0 <= Limits.valueSize else {
      throw Misfit("\(file.path) is past the limit of \(Limits.valueSize >> 20) MiB")
    }
    guard let data = try? Data(contentsOf: file) else {
      throw Misfit("\(file.path) cannot be read")
    }
    return .blob(Array(data))
  }
}
