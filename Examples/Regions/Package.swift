// swift-tools-version: 6.2
import PackageDescription

let package: Package = Package(
  name: "Regions",
  platforms: [.macOS(.v14)],
  products: [.executable(name: "regions", targets: ["Regions"])],
  dependencies: [.package(name: "Roster", path: "../..")],
  targets: [
    .executableTarget(name: "Regions", dependencies: [.product(name: "Roster", package: "Roster")])
  ]
)
