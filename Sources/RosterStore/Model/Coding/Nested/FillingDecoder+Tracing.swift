// Completes a trace with what the type's calls to its decoder do not show.

extension FillingDecoder {
  /// Adds to the trace each key and element that has a value and was not read. Call it last.
  func noteUnread() {
    guard let root = trace else { return }
    for decoder in inner { decoder.noteUnread() }
    let trace: Trace = root.simplified
    guard trace.kind == nil else { return }
    // A struct with no properties asks for nothing, whatever is there.
    let readsNothing: Bool = trace.parts.isEmpty
    guard readsNothing || root.opens(.object) || root.opens(.array) else { return }
    let read: Set<String> = Set(root.keysRead)
    if !root.opens(.array), let object = try? object ?? base.container(keyedBy: AnyKey.self) {
      for key in object.allKeys where !read.contains(key.stringValue) {
        guard (try? object.decodeNil(forKey: key)) == false else { continue }
        let name: String = key.stringValue
        trace.add(Trace(.unread), key: name, label: keysAreData ? .element : .key(name))
      }
    } else if readsNothing || (try? base.unkeyedContainer().count) ?? 0 > read.count {
      trace.add(Trace(.unread))
    }
  }

  /// Adds to the trace what only the decoded value shows: its enum case, whether anything was lost
  /// in reading it, and whether its decoder was written by hand.
  func note<T>(_ value: T, of info: TypeInfo, in trace: Trace) {
    guard trace.kind == nil else {
      if T.self == Float.self {
        trace.isLossy = (try? base.singleValueContainer().decode(Double.self))?.fitsFloat == false
      }
      return
    }
    trace.noteCase(of: value) {
      if !trace.opens(.object), case .scalar(let stored, _) = found { stored } else { nil }
    }
    guard info.isCollection else {
      if rules.findsHandCoding, !(T.self is any AnyOptional.Type) {
        trace.compare(withPropertiesOf: value)
      }
      return
    }
    if info.isSet, let set = value as? any Collection {
      trace.isLossy = set.count < trace.keysRead.count
    } else if info.isDictionary, let dictionary = value as? any KeyedCollection,
      trace.opens(.object)
    {
      trace.isLossy = dictionary.pairs.count < Set(trace.keysRead).count
      // Dictionary keys do not pass through a decoder, so note those that are enum cases here.
      func noteKey(_ key: some Any) {
        guard caseName(of: key) != nil else { return }
        let ofKey = Trace(of: .of(type(of: key)))
        ofKey.noteCase(of: key) { (key as? any CodingKeyRepresentable)?.codingKey.stringValue }
        trace.add(ofKey)
      }
      for pair in dictionary.pairs { _openExistential(pair.key, do: noteKey) }
    }
  }
}
