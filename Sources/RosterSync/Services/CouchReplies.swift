/// A page of `_changes`.
struct CouchChangesPage: Decodable {
  struct Change: Decodable {
    let id: String
    let changes: [[String: String]]
    let deleted: Bool?
    let doc: CouchDocument?
  }

  let results: [Change]
  let lastSequence: String

  enum CodingKeys: String, CodingKey {
    case results
    case lastSequence = "last_seq"
  }
}

/// What `_all_docs` has for some ids.
struct CouchLookup: Decodable {
  struct Row: Decodable {
    struct Revision: Decodable {
      let rev: String
      let deleted: Bool?
    }

    let value: Revision?
    let doc: CouchDocument?
  }

  let rows: [Row]
}

/// What `_bulk_get` has for some revisions.
struct CouchRevisions: Decodable {
  struct Result: Decodable {
    struct Revision: Decodable { let ok: CouchDocument? }

    let docs: [Revision]
  }

  let results: [Result]
}

/// What CouchDB says of one saved document.
struct CouchSaveResult: Decodable {
  let rev: String?
  let error: String?
  let reason: String?
}
