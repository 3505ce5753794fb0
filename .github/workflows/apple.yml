name: Apple

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# The package needs Swift 6.2, which comes with Xcode 26.
jobs:
  macos:
    name: macOS
    runs-on: macos-26
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: Build, with the AppKit, SwiftUI and WebKit adapters
        run: swift build
      - name: Build for release
        run: swift build -c release
      - name: Test, with real table and outline views
        run: swift test

  ios:
    name: iOS simulator
    runs-on: macos-26
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: Choose an iPhone
        run: |
          device=$(xcrun simctl list devices available --json |
            jq -er '[.devices[][] | select(.name | startswith("iPhone"))] | last | .udid')
          echo "DEVICE=$device" >> "$GITHUB_ENV"
      - name: Build the adapters, and test with real table and collection views
        run: xcodebuild test -scheme Roster-Package -destination "platform=iOS Simulator,id=$DEVICE"
      - name: Build for release, for a device
        run: |
          xcodebuild build -scheme Roster-Package -configuration Release \
            -destination generic/platform=iOS CODE_SIGNING_ALLOWED=NO
      - name: Build the example app
        working-directory: Examples/ReadingList/iOS.swiftpm
        run: |
          xcodebuild build -scheme "Reading List" \
            -destination "platform=iOS Simulator,id=$DEVICE" CODE_SIGNING_ALLOWED=NO
