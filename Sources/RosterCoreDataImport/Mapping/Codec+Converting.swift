import Foundation
import RosterStore

extension Codec {
  /// Whether the property is a single reference. An array of references is stored as JSON.
  var isToOne: Bool { target != nil && kind != .json }

  /// Converts a value from a Core Data column, whose SQL type is `declared`, to the form in which
  /// Roster stores it. Throws a `Misfit` if the value does not fit the property.
  func converting(_ value: SQLValue, declared: String) throws -> SQLValue {
    let stored: SQLValue
    switch (kind, value) {
    case (.blob, _): stored = value
    case (_, .blob(let bytes)) where BinaryPropertyList.hasSignature(bytes):
      return try decoding(json: KeyedArchive(bytes).json())
    case (.json, .blob(let bytes)): return try decoding(json: Data(bytes))
    case (.uuid, .blob(let bytes)), (.text, .blob(let bytes)):
      stored = UUID(bytes: bytes).map { .text($0.uuidString) } ?? value
    // Only a TIMESTAMP column is known to count seconds from 2001.
    case (.date, _) where declared != "TIMESTAMP": throw misfit(declared)
    case (.integer, .real(let number)):
      stored = Int64(exactly: number).map { .integer($0) } ?? value
    case (.decimal, .integer): stored = .text(value.label)
    case (.decimal, .real(let number)):
      // SQLite rounded Core Data's digits to a Double. Use 15 digits if they give that number back.
      let digits = String(format: "%.15g", number)
      let isSame = Double(digits).map { abs($0 - number) <= number.ulp } ?? false
      stored = .text(isSame ? digits : value.label)
    default: stored = value
    }
    guard let decoded = try? decode(stored) else { throw misfit(declared) }
    return try encode(decoded)
  }

  private func decoding(json: Data) throws -> SQLValue {
    guard let type = type as? any Decodable.Type,
      let value = try? JSONDecoder.nested.decode(type, from: json)
    else { throw Misfit("its bytes do not decode as \(type). Import them as Data") }
    return try encode(value)
  }

  private func misfit(_ declared: String) -> Misfit {
    Misfit("this \(declared) value does not fit \(type)")
  }
}
