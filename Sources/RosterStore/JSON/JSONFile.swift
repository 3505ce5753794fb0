import Foundation

/// A JSON file whose every failure names the file, the item and the key.
struct JSONFile {
  let url: URL

  func read<T>(with decoder: JSONDecoder, _ body: @escaping (any Decoder) throws -> T) throws -> T {
    let data: Data = try contents()
    do {
      return try FillingDecoder.read(data, with: decoder, body)
    } catch let fault as FillingDecoder.Fault {
      let item: Int? = fault.keys.first?.intValue
      throw failure(fault.reason + ".", item: item, key: fault.keys.dropFirst(item == nil ? 0 : 1))
    } catch DecodingError.dataCorrupted {
      throw failure("it is not valid JSON in UTF-8. \(JSONFile.syntaxError(in: data) ?? "")")
    }
  }

  // On Linux, only this parser says where the syntax goes wrong.
  private static func syntaxError(in data: Data) -> String? {
    do {
      _ = try JSONSerialization.jsonObject(with: data, options: .fragmentsAllowed)
      return nil
    } catch {
      return (error as NSError).userInfo[NSDebugDescriptionErrorKey] as? String
    }
  }

  func failure(
    _ cause: String, code: RosterError.Code = .invalidValue, item: Int? = nil,
    key: ArraySlice<any CodingKey> = []
  ) -> RosterError {
    let path: String = key.map { $0.intValue.map { "[\($0)]" } ?? ".\($0.stringValue)" }.joined()
    let parts: [String?] = [
      url.isFileURL ? url.path : url.absoluteString, item.map(JSONFile.label),
      path.isEmpty ? nil : "key \"\(path.trimmingPrefix("."))\"",
    ]
    return RosterError(code, "\(parts.compactMap { $0 }.joined(separator: ", ")): \(cause)")
  }

  static func label(ofItem index: Int) -> String { "item \(index + 1) (index \(index))" }

  /// Reads the file in pieces, because a pipe or a device has no size to ask for.
  private func contents() throws -> Data {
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
    guard size <= Limits.jsonFileSize else {
      throw failure(
        "it is past the limit of \(Limits.jsonFileSize >> 20) MiB. Split it into smaller files.",
        code: .limitExceeded)
    }
    guard !data.isEmpty else { throw failure("it is empty.") }
    return data
  }
}
