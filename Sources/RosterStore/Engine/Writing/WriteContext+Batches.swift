import Dispatch

extension WriteContext {
  /// How many models of a long array are encoded at a time.
  private static let runLength: Int = 256

  /// Inserts many models. While one run of a long array is inserted, another thread encodes the
  /// next.
  func insert<M: Model>(contentsOf models: some Sequence<M>, into target: ModelTable) throws {
    let table: Table = target.table
    func insert(_ values: [SQLValue]) throws {
      try standIns.refuse(values, in: table)
      try self.insert(checked: values, into: table)
    }
    // A lazy sequence may look at the rows that it has added so far, so it is not read ahead.
    guard let array = models as? [M], array.count > Self.runLength else {
      return try target.encode(models, insert)
    }
    let queue = DispatchQueue(label: "Roster.encoding")
    let nextRun = Locked<Result<[[SQLValue]], any Error>>(.success([]))
    func encodeRun(from start: Int) {
      queue.async {
        let run = Result<[[SQLValue]], any Error> {
          var rows: [[SQLValue]] = []
          try target.encode(array.dropFirst(start).prefix(Self.runLength)) { rows.append($0) }
          return rows
        }
        nextRun.withLock { $0 = run }
      }
    }
    // Even after a failure, none of the model's code runs once this call has returned.
    defer { queue.sync {} }
    encodeRun(from: 0)
    for start in stride(from: 0, to: array.count, by: Self.runLength) {
      let rows: [[SQLValue]] = try queue.sync { try nextRun.current.get() }
      encodeRun(from: start + Self.runLength)
      try rows.forEach(insert)
    }
  }
}

extension ModelTable {
  /// Passes `body` each model's values, prepared and found to be readable.
  fileprivate func encode<M: Model>(_ models: some Sequence<M>, _ body: ([SQLValue]) throws -> Void)
    throws
  {
    let encoder = RowEncoder(coding.fields)
    try RowDecoder.reusing(for: coding.fields) { decoder in
      for model in models {
        try releasingTemporaries {
          try coding.validate(model)
          var values: [SQLValue] = try coding.encode(model, with: encoder)
          try table.prepare(&values)
          try coding.checkReadable(values, with: decoder)
          try body(values)
        }
      }
    }
  }
}
