import Foundation

/// A record as CouchDB keeps it. The payload is stored as opaque bytes, because CouchDB does not
/// return every JSON number unchanged.
struct CouchDocument: Codable {
  struct CouchAttachment: Codable {
    var data: Data?
    var length: Int?
  }

  /// Tells Roster's documents from others, and keeps an id from beginning with `_`.
  static let prefix: String = "r/"
  /// A larger payload goes as an attachment, so that a page of documents stays small.
  private static let inlineLimit: Int = 8 << 10

  let id: String
  let revision: String?
  let payload: Data?
  let attachments: [String: CouchAttachment]?
  /// The other revisions that the server has accepted in place of this one.
  private(set) var rivals: [String]?

  enum CodingKeys: String, CodingKey {
    case payload
    case id = "_id"
    case revision = "_rev"
    case attachments = "_attachments"
    case rivals = "_conflicts"
  }

  init(_ record: SyncRecord) {
    let isInline: Bool = record.payload.count <= CouchDocument.inlineLimit
    id = CouchDocument.prefix + record.name
    revision = record.version.map { String(decoding: $0, as: UTF8.self) }
    payload = isInline ? record.payload : nil
    attachments = isInline ? nil : ["payload": CouchAttachment(data: record.payload)]
  }

  /// A payload or attachment that cannot be decoded becomes nil, so that one bad document does not
  /// fail its whole page.
  init(from decoder: any Decoder) throws {
    let container: KeyedDecodingContainer<CodingKeys> = try decoder.container(
      keyedBy: CodingKeys.self)
    id = try container.decode(String.self, forKey: .id)
    revision = try container.decodeIfPresent(String.self, forKey: .revision)
    rivals = try container.decodeIfPresent([String].self, forKey: .rivals)
    payload = try? container.decodeIfPresent(Data.self, forKey: .payload)
    attachments = try? container.decodeIfPresent(
      [String: CouchAttachment].self, forKey: .attachments)
  }

  /// The name of the record with this id, or nil if the document is not Roster's.
  static func name(of id: String) -> String? {
    id.utf8.starts(with: prefix.utf8)
      ? String(decoding: id.utf8.dropFirst(prefix.utf8.count), as: UTF8.self) : nil
  }
}
