// swift-tools-version: 6.2
import AppleProductTypes
import PackageDescription

// An app package, which only Xcode can open. On Linux, Tests/AppleStandIns compiles its sources.
let package: Package = Package(
  name: "Reading List",
  platforms: [.iOS("17.0")],
  products: [
    .iOSApplication(
      name: "Reading List", targets: ["ReadingListUIKit"],
      bundleIdentifier: "com.example.ReadingList", displayVersion: "1.0", bundleVersion: "1",
      supportedDeviceFamilies: [.pad, .phone],
      supportedInterfaceOrientations: [.portrait, .landscapeLeft, .landscapeRight])
  ],
  dependencies: [
    .package(name: "ReadingList", path: ".."), .package(name: "Roster", path: "../../.."),
  ],
  targets: [
    .executableTarget(
      name: "ReadingListUIKit",
      dependencies: [
        .product(name: "ReadingListCore", package: "ReadingList"),
        .product(name: "Roster", package: "Roster"),
        .product(name: "RosterUIKit", package: "Roster"),
        .product(name: "RosterWebKit", package: "Roster"),
      ], path: "Sources")
  ]
)
