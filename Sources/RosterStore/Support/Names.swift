/// The name of an enum value's case, or nil for any other value.
///
/// `Mirror` has no name for a case without a payload, and `String(describing:)` gives way to a
/// type's own description, which every coding key has. This is the runtime call behind both.
func caseName<T>(of value: T) -> String? { runtimeCaseName(value).map(String.init(cString:)) }

@_silgen_name("swift_EnumCaseName")
private func runtimeCaseName<T>(_ value: T) -> UnsafePointer<CChar>?

/// A type's name with those of the types around it. It leaves out the module, and the address that
/// stands for a private scope, so it is the same in each launch of an app and of its extensions.
func stableName(of type: Any.Type) -> String {
  stableNames.withLock { names in
    if let name = names[ObjectIdentifier(type)] { return name }
    let scopes = #/\(unknown context at [^)]*\)\.|\(extension in [^)]*\):/#
    let name: String = String(reflecting: type).replacing(scopes, with: "")
      .replacing(#/(^|[<( ])[^<>(),. ]+\./#) { $0.1 }
    names[ObjectIdentifier(type)] = name
    return name
  }
}

private let stableNames: Locked<[ObjectIdentifier: String]> = .init([:])
