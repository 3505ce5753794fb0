extension CouchRound {
  /// A page of `_changes`.
  struct CouchChangesPage: Decodable {
    struct CouchChange: Decodable {
      let id: String
      let changes: [[String: String]]
      let deleted: Bool?
      let doc: CouchDocument?
    }

    let results: [CouchChange]
    let lastSequence: String

    enum CodingKeys: String, CodingKey {
      case results
      case lastSequence = "last_seq"
    }
  }

  /// What `_all_docs` has for some ids.
  struct CouchLookup: Decodable {
    struct CouchLookupRow: Decodable {
      let key: String
      let doc: CouchDocument?
    }

    let rows: [CouchLookupRow]
  }

  /// What `_bulk_docs` says of one document.
  struct CouchSaveResult: Decodable {
    let rev: String?
    let error: String?
    let reason: String?
  }
}
