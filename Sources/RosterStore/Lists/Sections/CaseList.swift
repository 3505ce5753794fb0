/// The cases of a `CaseIterable` type, for a list that is grouped by them.
struct CaseList {
  let all: Unchecked<[Any]>
  /// Encodes a case as its index in `all`, and any other value as -1.
  let codec: Codec

  init?(of type: Any.Type) {
    guard let type = type as? any (CaseIterable & Equatable).Type else { return nil }
    self.init(type)
  }

  private init<V: CaseIterable & Equatable>(_: V.Type) {
    let cases: [V] = Array(V.allCases)
    let all = Unchecked<[Any]>(cases)
    let place = Unchecked<(Any) -> Int?> { ($0 as? V).flatMap(cases.firstIndex) }
    self.all = all
    codec = Codec(
      kind: .integer, type: V.self, encode: { .integer(Int64(place.value($0) ?? -1)) },
      decode: { stored in
        guard let place = Int(stored: stored), all.value.indices.contains(place) else {
          throw Misfit()
        }
        return all.value[place]
      })
  }
}
