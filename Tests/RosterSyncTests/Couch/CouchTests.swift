import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct CouchTests {
  let database: TestDatabase
  let phone: Device
  let laptop: Device

  init() async throws {
    database = try await TestDatabase()
    (phone, laptop) = (try await Device(database.service()), try await Device(database.service()))
  }

  @Test func aLargeValueAndAwkwardIDsArriveEqual() async throws {
    var random = SeededRandom(seed: 1)
    let words = (0..<2_500_000).map { _ in random.next() }
    let photo = Photo(image: words.withUnsafeBytes { Data($0) })
    struct File: Model, Equatable {
      var id = ""
      var number = Double.leastNonzeroMagnitude
      var bytes = Data(count: 10_000)
    }
    let files = [
      "_design/a", "a/../b?c#d+e f%20", "..", "", "é木\u{0}", String(repeating: "x", count: 2000),
    ].map { File(id: $0) }
    let models = gallery + [File.self]
    let (one, other) = (
      try await Device(database.service(), models), try await Device(database.service(), models)
    )
    try await one.store.add(photo)
    try await one.store.add(contentsOf: files)
    try await syncAll(one, other)
    try await other.store.update(Photo.self, id: photo.id) { $0.stars = 1 }
    try await syncAll(other, one)
    #expect(try await other.sync.setAsideRows() == [])
    #expect(
      try await one.all(Photo.self).map { $0.image == photo.image && $0.stars == 1 } == [true])
    #expect(try await other.all(File.self) == one.all(File.self))
  }

  @Test func aRefusedOrMalformedRecordHoldsUpNoOther() async throws {
    let rule = "function(doc) { if (doc._id == 'r/Tag/bad') throw({forbidden: 'Not that one'}) }"
    try await database.send("PUT", "_design/rules", ["validate_doc_update": rule])
    try await database.send("PUT", "r%2FTag%2Fjunk", ["payload": 7])
    try await database.send("PUT", "unrelated", ["payload": "AA=="])
    try await phone.store.add(contentsOf: [Tag(id: "a"), Tag(id: "bad"), Tag(id: "c")])
    try await syncAll(phone, laptop)
    let rows = try await phone.sync.setAsideRows()
    #expect(rows.map(\.id) == ["bad", "junk"] && rows[0].description.contains("Not that one"))
    #expect(try await laptop.all(Tag.self).map(\.id) == ["a", "c"] && phone.sync.pendingCount == 1)
  }

  @Test func aDocumentThatFailsItsWholeBatchIsFound() async throws {
    // The limit is the whole server's, and no other test has a document this large.
    try await database.send("PUT", "../_node/_local/_config/couchdb/max_document_size", "8000")
    let large = Photo(image: Data(count: 7000))
    try await phone.store.add(contentsOf: [large] + (0..<20).map { _ in Photo() })
    try await syncAll(phone, laptop)
    let rows = try await phone.sync.setAsideRows()
    #expect(rows.map(\.id) == [large.id.uuidString] && rows[0].description.contains("too large"))
    #expect(try await laptop.store.total(Photo.self) == 20)
  }

  @Test func aWipedDatabaseAndADeletedDocumentEraseNothing() async throws {
    try await phone.store.add(contentsOf: (0..<1500).map { Tag(id: "\($0)") })
    try await syncAll(phone, laptop)
    try await database.send("DELETE")
    let error = await #expect(throws: SyncError.self) { try await laptop.sync.syncNow() }
    #expect(error?.description.contains("does not exist") == true)
    try await database.send("PUT")
    try await laptop.sync.syncNow()
    let revision = try #require(await database.send("GET", "r%2FTag%2F7")["_rev"] as? String)
    try await database.send("DELETE", "r%2FTag%2F7?rev=\(revision)")
    let fresh = try await Device(database.service())
    try await syncAll(laptop, fresh)
    #expect(try await fresh.store.total(Tag.self) == 1500)
  }

  @Test func aStoreThatIsRestoredGetsItsOwnLaterWritesBack() async throws {
    try await phone.store.add(Tag(id: "early"))
    try await phone.sync.syncNow()
    try await phone.store.backUp(to: phone.scratch["copy"])
    try await phone.store.add(Tag(id: "late"))
    try await phone.sync.syncNow()
    try restore(phone.url, from: phone.scratch["copy"])
    try await phone.sync.syncNow()
    #expect(try await phone.all(Tag.self).map(\.id) == ["early", "late"])
  }

  @Test func aStartedSynchronizerHearsOfChanges() async throws {
    for device in [phone, laptop] { device.sync.start() }
    for (number, (writer, reader)) in [(phone, laptop), (laptop, phone), (phone, laptop)]
      .enumerated()
    {
      try await writer.store.add(Tag(id: "\(number)"))
      try await until { try await reader.store.total(Tag.self) == number + 1 }
    }
    for device in [phone, laptop] { await device.sync.stop() }
    #expect(phone.sync.error == nil && laptop.sync.error == nil)
  }

  @Test func aWrongPasswordStopsSyncAfterOneRequestAndIsNeverShown() async throws {
    let requests = Locked(0)
    let service = try database.service(password: "wrong-secret") { request in
      requests.withLock { $0 += 1 }
      try await request()
    }
    let device = try await Device(service)
    device.sync.start()
    try await until { !device.sync.isRunning }
    let error = try #require(device.sync.error as? SyncError)
    #expect(
      error.code == .unauthorized && requests.current == 1
        && !"\(error) \(service)".contains("secret"))

    try await phone.store.add(Tag())
    try await phone.sync.syncNow()
    try await phone.store.close()
    let bytes = try Data(contentsOf: phone.url)
    for secret in [
      TestDatabase.password, Data("admin:\(TestDatabase.password)".utf8).base64EncodedString(),
    ] {
      #expect(bytes.range(of: Data(secret.utf8)) == nil)
    }
  }

  #if os(Linux)
    /// A token for the admin, signed by `openssl`.
    func token(expiring time: Int) throws -> String {
      func encoded(_ data: Data) -> String {
        data.base64EncodedString().replacing("+", with: "-").replacing("/", with: "_").replacing(
          "=", with: "")
      }
      let claims = [
        #"{"alg":"HS256","typ":"JWT"}"#, #"{"sub":"a","exp":\#(time),"_couchdb.roles":["_admin"]}"#,
      ]
      let text = claims.map { encoded(Data($0.utf8)) }.joined(separator: ".")
      let signature = phone.scratch["signature"]
      let sign =
        "printf %s \(text) | openssl dgst -sha256 -binary -hmac $ROSTER_COUCHDB_KEY -out \(signature.path)"
      try shell(phone.scratch["none"], ".system sh -c '\(sign)'")
      return "\(text).\(encoded(try Data(contentsOf: signature)))"
    }

    @Test func anExpiredTokenIsRenewedOnce() async throws {
      let (expired, valid) = (try token(expiring: 1), try token(expiring: 4_000_000_000))
      let (current, renewals) = (Locked(expired), Locked(0))
      let renewing = try CouchDB(database: database.url) { needsNew in
        if needsNew {
          renewals.withLock { $0 += 1 }
          current.exchange(valid)
        }
        return current.current
      }
      let device = try await Device(renewing) { try await $0.add(Tag()) }
      try await device.sync.syncNow()
      #expect(renewals.current == 1 && device.sync.pendingCount == 0)
      for bad in [expired, "nonsense", "two\r\nlines"] {
        let device = try await Device(CouchDB(database: database.url) { _ in bad })
        let error = await #expect(throws: SyncError.self) { try await device.sync.syncNow() }
        #expect(error?.code == .unauthorized && error?.description.contains(bad) == false)
      }
    }
  #endif
}
