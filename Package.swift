// swift-tools-version: 6.2
import PackageDescription

let libraries: [String] = [
  "Roster", "RosterStore", "RosterList", "RosterFlow", "RosterTesting", "RosterCoreDataImport",
  "RosterSync", "RosterCloudKit", "RosterUIKit", "RosterAppKit", "RosterSwiftUI", "RosterWebKit",
]

let package: Package = Package(
  name: "Roster",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: libraries.map { .library(name: $0, targets: [$0]) },
  targets: [
    .systemLibrary(name: "RosterSQLite", providers: [.apt(["libsqlite3-dev"])]),
    // A write is queued before its caller's actor lets go, so writes keep the order of their calls.
    .target(
      name: "RosterStore", dependencies: ["RosterSQLite", "RosterList"],
      resources: [.copy("PrivacyInfo.xcprivacy")],
      swiftSettings: [.enableUpcomingFeature("NonisolatedNonsendingByDefault")]),
    .target(name: "RosterList"),
    .target(name: "RosterFlow"),
    .target(name: "Roster", dependencies: ["RosterStore", "RosterList", "RosterFlow"]),
    .systemLibrary(name: "RosterZlib", providers: [.apt(["zlib1g-dev"])]),
    .target(name: "RosterCoreDataImport", dependencies: ["RosterStore", "RosterZlib"]),
    .target(name: "RosterSync", dependencies: ["RosterStore"]),
    .target(name: "RosterCloudKit", dependencies: ["RosterSync"]),
    .target(name: "RosterTesting", dependencies: ["RosterList", "RosterFlow"]),
    .target(name: "RosterUIKit", dependencies: ["RosterList", "RosterFlow"]),
    .target(name: "RosterAppKit", dependencies: ["RosterList", "RosterFlow"]),
    .target(name: "RosterSwiftUI", dependencies: ["Roster"]),
    .target(name: "RosterWebKit", dependencies: ["RosterFlow"]),

    .target(name: "TestSupport", dependencies: ["RosterSQLite"], path: "Tests/TestSupport"),
    .testTarget(
      name: "RosterStoreTests",
      dependencies: ["RosterStore", "RosterSQLite", "RosterSync", "TestSupport"],
      exclude: ["Fixtures"]),
    .testTarget(name: "RosterListTests", dependencies: ["RosterTesting", "TestSupport"]),
    .testTarget(
      name: "RosterSyncTests",
      dependencies: ["Roster", "RosterSync", "RosterTesting", "TestSupport"]),
    .testTarget(name: "RosterFlowTests", dependencies: ["RosterTesting", "TestSupport"]),
    .testTarget(
      name: "RosterTests", dependencies: ["Roster", "RosterSync", "RosterTesting", "TestSupport"]),
    .testTarget(
      name: "RosterCoreDataImportTests",
      dependencies: ["RosterCoreDataImport", "RosterZlib", "TestSupport"]),
  ]
)

#if os(Linux)
  /// A dependency on system libraries that only users of the GTK trait have.
  func withGTK(_ name: String) -> Target.Dependency {
    .target(name: name, condition: .when(traits: ["GTK"]))
  }

  // Apple's systems have CryptoKit.
  package.targets.append(.systemLibrary(name: "RosterLibcrypto", providers: [.apt(["libssl-dev"])]))
  package.targets.first { $0.name == "RosterSync" }?.dependencies.append("RosterLibcrypto")

  // Elsewhere, the mere mention of these libraries would have Xcode ask pkg-config for them.
  package.traits = [
    .trait(name: "GTK", description: "Adapters for GTK 4, libadwaita and WebKitGTK.")
  ]
  package.products.append(.library(name: "RosterGTK", targets: ["RosterGTK"]))
  package.targets += [
    .systemLibrary(
      name: "RosterCGTK", pkgConfig: "libadwaita-1 webkitgtk-6.0",
      providers: [.apt(["libadwaita-1-dev", "libwebkitgtk-6.0-dev"])]),
    .target(name: "RosterGTK", dependencies: ["RosterList", "RosterFlow", withGTK("RosterCGTK")]),
    .systemLibrary(name: "CAtspi", path: "Tests/CAtspi", pkgConfig: "atspi-2"),
    .testTarget(
      name: "RosterGTKTests", dependencies: ["RosterGTK", "TestSupport", withGTK("CAtspi")]),
  ]
#else
  package.targets.append(
    .testTarget(
      name: "RosterAppleTests", dependencies: ["RosterUIKit", "RosterAppKit", "TestSupport"]))
#endif
