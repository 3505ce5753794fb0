#if GTK
  /// Carries a Swift value through a C callback's user data.
  @MainActor final class CallbackBox<Value> {
    private let value: Value

    private init(_ value: Value) { self.value = value }

    static func retain(_ value: Value) -> UnsafeMutableRawPointer {
      Unmanaged.passRetained(CallbackBox(value)).toOpaque()
    }

    /// Passes the value to `use` on the main actor, whose thread is the one that GTK calls back on.
    nonisolated static func open(_ raw: UnsafeMutableRawPointer?, _ use: @MainActor (Value) -> Void)
    {
      guard let raw else { return }
      let box = Unmanaged<CallbackBox>.fromOpaque(raw).takeUnretainedValue()
      MainActor.assumeIsolated { use(box.value) }
    }
  }

  /// Balances `CallbackBox.retain`, once GTK has finished with a callback.
  func releaseBox(_ box: UnsafeMutableRawPointer?) {
    if let box { Unmanaged<AnyObject>.fromOpaque(box).release() }
  }

  /// One emission of a signal. Argument 0 is the sender.
  struct SignalEmission: Sendable {
    nonisolated(unsafe) fileprivate let arguments: UnsafePointer<GValue>
    nonisolated(unsafe) fileprivate let result: UnsafeMutablePointer<GValue>?

    func pointer(_ index: Int) -> OpaquePointer {
      OpaquePointer(g_value_peek_pointer(arguments + index))
    }
    func unsigned(_ index: Int) -> Int { Int(g_value_get_uint(arguments + index)) }
    func double(_ index: Int) -> Double { g_value_get_double(arguments + index) }

    /// The value that the handler sets as its result, for a signal that has one.
    var answer: UnsafeMutablePointer<GValue>? { result }

    func enumeration(_ index: Int) -> UInt32 { UInt32(g_value_get_enum(arguments + index)) }
    /// Keeps the default handler from running.
    func markHandled() {
      assert(result != nil, "This signal takes no answer")
      g_value_set_boolean(result, 1)
    }
  }

  /// Calls `handler` each time `object` emits the named signal. It goes through a `GClosure`
  /// marshaller, which has one signature for all signals, so no C function pointer needs a cast.
  ///
  /// - Parameters:
  ///   - isLast: Whether the handler runs after those that are connected in the usual way.
  ///   - owner: An object whose end disconnects the handler, where the sender outlives it.
  @MainActor func connect(
    _ object: OpaquePointer, _ name: String, isLast: Bool = false, owner: Widget? = nil,
    _ handler: @escaping @MainActor (SignalEmission) -> Void
  ) {
    let box: UnsafeMutableRawPointer = CallbackBox.retain(handler)
    let closure: UnsafeMutablePointer<GClosure> = g_closure_new_simple(
      guint(MemoryLayout<GClosure>.size), box)
    g_closure_add_finalize_notifier(closure, box) { box, _ in releaseBox(box) }
    g_closure_set_marshal(closure) { closure, result, _, arguments, _, _ in
      guard let arguments else { return }
      let signal = SignalEmission(arguments: arguments, result: result)
      CallbackBox<@MainActor (SignalEmission) -> Void>.open(closure?.pointee.data) { $0(signal) }
    }
    if let owner { g_object_watch_closure(owner.cast(), closure) }
    g_signal_connect_closure(UnsafeMutableRawPointer(object), name, closure, isLast ? 1 : 0)
  }
#endif
