import Foundation
import Testing

@testable import RosterStore

private enum Outer { struct Inner<T> {} }
extension Date { fileprivate struct Span {} }
extension Array where Element == Int { struct Run {} }

/// These names are part of the file format.
@Suite struct TypeNameTests {
  @Test func aNameHasNoModuleAndNoAddress() {
    struct Łódź {}
    let names: [(Any.Type, String)] = [
      (Outer.Inner<Int>.self, "Outer.Inner<Int>"), (Date.Span.self, "Date.Span"),
      (
        [String: [Outer.Inner<UUID?>]].self,
        "Dictionary<String, Array<Outer.Inner<Optional<UUID>>>>"
      ),
      (Outer.Inner<(a: Int, b: Date.Span)>.self, "Outer.Inner<(a: Int, b: Date.Span)>"),
      (Łódź.self, "TypeNameTests.Łódź"), ([Int].Run.self, "Array<Int>.Run"),
    ]
    for (type, name) in names { #expect(TypeInfo.of(type).shape == .type(name)) }
  }
}
