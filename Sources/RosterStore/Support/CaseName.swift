/// The name of an enum value's case, or nil for any other value.
///
/// `Mirror` has no name for a case without a payload, and `String(describing:)` gives way to a
/// type's own description, which every coding key has. This is the runtime call behind both.
func caseName<T>(of value: T) -> String? { runtimeCaseName(value).map(String.init(cString:)) }

@_silgen_name("swift_EnumCaseName")
private func runtimeCaseName<T>(_ value: T) -> UnsafePointer<CChar>?
