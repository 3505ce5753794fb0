/// The name of an enum value's case, or nil for any other value.
///
/// This calls the Swift runtime directly, because the public ways fall short. `Mirror` has no name
/// for a case without a payload. `String(describing:)` prefers a type's own description, and every
/// coding key has one.
func caseName<T>(of value: T) -> String? { runtimeCaseName(value).map(String.init(cString:)) }

@_silgen_name("swift_EnumCaseName")
private func runtimeCaseName<T>(_ value: T) -> UnsafePointer<CChar>?

/// Every value of an enum without payloads, whether or not it is `CaseIterable`. Otherwise empty.
func allCases<T>(of type: T.Type) -> [T] {
  if let listed = (type as? any CaseIterable.Type)?.allCases {
    return listed.compactMap { $0 as? T }
  }
  // Such an enum is one byte, and Swift numbers its cases from 0. An optional of it stores nil as
  // the first number that no case uses. So the byte of nil is the number of cases, and each smaller
  // byte is a valid case.
  guard MemoryLayout<T>.size == 1, MemoryLayout<T?>.size == 1 else { return [] }
  let count: UInt8 = unsafeBitCast(T?.none, to: UInt8.self)
  // If nil is 128 or more, Swift may have built it from the spare bits of an enum with payloads. It
  // then says nothing about which bytes are valid.
  return count < 128 ? (0..<count).map { unsafeBitCast($0, to: type) } : []
}

/// A type's name as `String(describing:)` gives it, or with `qualified` as `String(reflecting:)`
/// does. Those first search for the type's conformances, which is slow in a new process.
///
/// This must not be optimized. Where the optimizer knows the type, it works the name out by itself,
/// and gets another for a private type: `(Note in _0B27D3BC)`.
@inline(never) @_optimize(none)
func runtimeName(of type: Any.Type, qualified: Bool) -> String {
  _typeName(type, qualified: qualified)
}
