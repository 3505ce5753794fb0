public final class UIApplication: UIResponder {}

@MainActor public protocol UIApplicationDelegate: NSObjectProtocol {
  func application(
    _ application: UIApplication, configurationForConnecting session: UISceneSession,
    options: UIScene.ConnectionOptions
  ) -> UISceneConfiguration
}

extension UIApplicationDelegate {
  public static func main() { print("This was built against test doubles, and has no screen.") }
}

public class UIScene: UIResponder {
  @MainActor public final class ConnectionOptions: NSObject {}
}

public final class UIWindowScene: UIScene {}

@MainActor public final class UISceneSession: NSObject {
  public enum Role: Sendable { case windowApplication }

  public let role: Role = .windowApplication
}

@MainActor public final class UISceneConfiguration {
  public var delegateClass: AnyClass?

  public init(name: String?, sessionRole: UISceneSession.Role) {}
}

@MainActor public protocol UIWindowSceneDelegate: NSObjectProtocol {
  var window: UIWindow? { get set }
  func scene(
    _ scene: UIScene, willConnectTo session: UISceneSession, options: UIScene.ConnectionOptions)
}
