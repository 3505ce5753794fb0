// swift-tools-version: 6.2
import PackageDescription

// Compiles the Apple adapters' real source, reached through symbolic links, against test doubles
// of Apple's frameworks. It is a package apart, so that no user's build sees a module named UIKit.

func standIn(_ name: String, _ dependencies: [Target.Dependency] = ["StandInBase"]) -> Target {
  .target(name: name, dependencies: dependencies, path: "StandIns/\(name)")
}

func real(_ name: String, _ dependencies: [Target.Dependency] = [], exclude: [String] = [])
  -> Target
{
  .target(name: name, dependencies: dependencies, path: "Roster/\(name)", exclude: exclude)
}

func tests(
  _ name: String, _ dependencies: [Target.Dependency], path: String? = nil,
  settings: [SwiftSetting] = []
) -> Target {
  // Swift Testing would look for its own extensions to the real UIKit and AppKit.
  .testTarget(
    name: name, dependencies: dependencies + ["Support"], path: path,
    swiftSettings: settings + [.unsafeFlags(["-Xfrontend", "-disable-cross-import-overlays"])])
}

/// What a new project of Xcode 26 is built with.
let xcodeDefaults: [SwiftSetting] = [
  .defaultIsolation(MainActor.self), .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
  .enableUpcomingFeature("InferIsolatedConformances"),
]

let toolkits: [Target.Dependency] = [
  "Roster", "RosterUIKit", "RosterAppKit", "RosterSwiftUI", "RosterWebKit", "CoreData",
  "RosterCloudKit", "Charts",
]

let package: Package = Package(
  name: "AppleStandIns",
  targets: [
    standIn("StandInBase", []), standIn("UIKit"), standIn("AppKit"), standIn("SwiftUI"),
    standIn("WebKit", ["UIKit"]), standIn("CoreData"), standIn("CloudKit", []),
    standIn("CryptoKit", ["RosterLibcrypto"]), standIn("Charts", ["SwiftUI"]),

    .systemLibrary(name: "RosterSQLite", path: "Roster/RosterSQLite"),
    .systemLibrary(name: "RosterLibcrypto", path: "Roster/RosterLibcrypto"),
    .target(
      name: "RosterStore", dependencies: ["RosterSQLite", "RosterList", "StandInBase"],
      path: "Roster/RosterStore",
      exclude: ["PrivacyInfo.xcprivacy"],
      swiftSettings: [
        .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
        // Foundation has `UndoManager` only on Apple systems.
        .define("HAS_UNDO_MANAGER"),
        .unsafeFlags(["-Xfrontend", "-import-module", "-Xfrontend", "StandInBase"]),
      ]),
    real("RosterList"), real("RosterFlow"), real("RosterTesting", ["RosterList", "RosterFlow"]),
    real("Roster", ["RosterStore", "RosterList", "RosterFlow"], exclude: ["Roster.docc"]),
    real("RosterUIKit", ["RosterList", "RosterFlow", "UIKit"]),
    real("RosterAppKit", ["RosterList", "AppKit"]),
    real("RosterSwiftUI", ["Roster", "SwiftUI"]),
    real("RosterSync", ["RosterStore", "CryptoKit"]),
    real("RosterCloudKit", ["RosterSync", "CloudKit", "CryptoKit"]),
    real("RosterWebKit", ["RosterFlow", "WebKit"]),

    .target(
      name: "ReadingListCore", dependencies: ["Roster", "RosterSync"],
      path: "ReadingList/Sources/ReadingListCore", resources: [.copy("Store/entries.json")]),
    .executableTarget(
      name: "ReadingListUIKit", dependencies: ["ReadingListCore", "RosterUIKit", "RosterWebKit"],
      path: "ReadingList/iOS.swiftpm/Sources"),
    .target(name: "Samples", dependencies: toolkits, path: "Samples"),
    .target(
      name: "IsolatedSamples", dependencies: toolkits, path: "IsolatedSamples",
      swiftSettings: xcodeDefaults),
    tests(
      "IsolatedManualTests", ["Roster", "RosterTesting", "RosterSync"], path: "Manual",
      settings: xcodeDefaults),

    .target(name: "TestSupport", dependencies: ["RosterSQLite"], path: "TestSupport"),
    .target(name: "Support", dependencies: ["RosterList", "TestSupport"], path: "Tests/Support"),
    tests("RealViewTests", ["RosterUIKit", "RosterAppKit"], path: "RealViewTests"),
    tests("UIKitTests", ["RosterUIKit", "Samples"]),
    tests("AppKitTests", ["RosterAppKit", "Roster"]),
    tests("SwiftUITests", ["RosterSwiftUI"]), tests("WebKitTests", ["RosterWebKit"]),
    tests("CloudKitTests", ["Roster", "RosterCloudKit"]),
    tests("FoundationTests", ["Roster", "StandInBase"]),
    tests("ReadingListTests", ["ReadingListUIKit", "Roster"]),
  ]
)
