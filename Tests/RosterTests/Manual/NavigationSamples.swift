import Roster
import RosterTesting
import Testing

private enum Sample {
  // These stand in for view controllers.
  class Screen {
    init() {}
  }

  final class CartScreen: Screen {
    let onCheckOut: () -> Void
    init(onCheckOut: @escaping () -> Void) { self.onCheckOut = onCheckOut }
  }

  final class AddressScreen: Screen {
    let onDone: (String) -> Void
    init(onDone: @escaping (String) -> Void) { self.onDone = onDone }
  }

  final class ReceiptScreen: Screen {
    init(address: String) {}
  }

  final class Checkout: Coordinator {
    let flow: Flow<Screen, String>

    init(navigator: any Navigator<Screen>) { flow = Flow(navigator) }

    func start() {
      push(AddressScreen(onDone: { [weak self] in self?.finish(with: $0) }))
    }
  }

  final class Shop: Coordinator {
    let flow: Flow<Screen, Void>

    init(navigator: any Navigator<Screen>) { flow = Flow(navigator) }

    func start() {
      replaceRoot(with: CartScreen(onCheckOut: { [weak self] in self?.checkOut() }))
    }

    func checkOut() {
      start(Checkout(navigator: navigator)) { [weak self] address in
        if let address { self?.present(ReceiptScreen(address: address)) }
      }
    }
  }
}

private typealias Shop = Sample.Shop
private typealias Screen = Sample.Screen
private typealias CartScreen = Sample.CartScreen
private typealias AddressScreen = Sample.AddressScreen
private typealias ReceiptScreen = Sample.ReceiptScreen

@MainActor struct NavigationSamples {
  @Test func goingBackAbandonsTheCheckout() throws {
    let navigator = RecordingNavigator<Screen>()
    let shop = Shop(navigator: navigator)
    shop.start()
    try #require(navigator.top as? CartScreen).onCheckOut()
    navigator.goBack()
    #expect(shop.children.isEmpty)
    #expect(navigator.events == [.push("CartScreen"), .push("AddressScreen")])
  }

  @Test func anAddressLeadsToAReceipt() throws {
    let navigator = RecordingNavigator<Screen>()
    let shop = Shop(navigator: navigator)
    shop.start()
    shop.checkOut()
    try #require(navigator.top as? AddressScreen).onDone("1 Mill Lane")
    #expect(navigator.top is ReceiptScreen && shop.children.isEmpty)
  }
}
