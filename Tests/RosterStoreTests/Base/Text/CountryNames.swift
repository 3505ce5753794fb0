import Foundation

/// The countries' names, as Debian's `iso-codes` translates them.
enum CountryNames {
  static let languages =
    ((try? FileManager.default.contentsOfDirectory(atPath: "/usr/share/locale")) ?? [])
    .filter { FileManager.default.fileExists(atPath: path($0)) }.sorted()

  /// Reads a gettext catalog. Its first entry is its header.
  static func names(in language: String) throws -> Set<String> {
    let file = try Data(contentsOf: URL(filePath: path(language)))
    func number(at offset: Int) -> Int {
      Int(file.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: UInt32.self) })
    }
    return Set(
      (1..<number(at: 8)).map { index in
        let entry = number(at: 16) + 8 * index
        return String(
          decoding: file[number(at: entry + 4)...].prefix(number(at: entry)), as: UTF8.self)
      })
  }

  private static func path(_ language: String) -> String {
    "/usr/share/locale/\(language)/LC_MESSAGES/iso_3166-1.mo"
  }
}
