import RosterStore
import Testing

struct ReflectionTests {
  /// It shows what a type of a module built with `-disable-reflection-names` does.
  struct Nameless: Model, CustomReflectable {
    var id = 0
    var customMirror: Mirror { Mirror(self, unlabeledChildren: [id]) }
  }

  @Test func aModelWithNoPropertyNamesIsRefusedWithTheTrueCause() async {
    await expectError(.invalidModel, naming: "Nameless", "-disable-reflection-names") {
      try openStore(Nameless.self)
    }
  }
}
