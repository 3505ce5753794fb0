#if GTK
  @_exported import RosterCGTK

  /// Keeps a GTK widget alive, and passes it to GTK's C functions.
  @MainActor public final class Widget {
    /// The pointer to pass to functions that take a `GtkWidget`.
    nonisolated(unsafe) public let pointer: UnsafeMutablePointer<GtkWidget>

    /// Retains a widget, such as the one that `gtk_label_new` returns.
    public init(_ pointer: UnsafeMutablePointer<GtkWidget>) {
      self.pointer = pointer
      g_object_ref_sink(pointer)
    }

    deinit { g_object_unref(pointer) }

    /// The pointer to pass to functions that take a final class, such as `GtkLabel`.
    nonisolated public var opaque: OpaquePointer { OpaquePointer(pointer) }

    /// The pointer to pass to functions that take a derivable class, such as `GtkBox`.
    nonisolated public func cast<Class>() -> UnsafeMutablePointer<Class> {
      UnsafeMutablePointer(opaque)
    }

    /// Names a widget that shows no text, for its tooltip and for screen readers.
    public func setName(_ name: String) {
      gtk_widget_set_tooltip_text(pointer, name)
      var property: GtkAccessibleProperty = GTK_ACCESSIBLE_PROPERTY_LABEL
      var value = GValue()
      gtk_accessible_property_init_value(property, &value)
      g_value_set_string(&value, name)
      gtk_accessible_update_property_value(opaque, 1, &property, &value)
      g_value_unset(&value)
    }

    /// Calls `handler` for a signal that expects no result. The widget retains `handler`.
    public func on(_ signal: String, _ handler: @escaping @MainActor () -> Void) {
      connect(opaque, signal) { _ in handler() }
    }

    /// Runs `action` once, after the next frame has been laid out.
    func afterLayout(_ action: @escaping @MainActor () -> Void) {
      var isLaidOut = false
      // GTK calls this at the start of each frame, before layout, for as long as it returns true.
      // So the first call only asks for a second, which runs the action.
      let tick: @MainActor () -> Bool = {
        if isLaidOut { action() }
        isLaidOut.toggle()
        return isLaidOut
      }
      gtk_widget_add_tick_callback(
        pointer,
        { _, _, box in
          var goesOn = false
          CallbackBox<@MainActor () -> Bool>.open(box) { goesOn = $0() }
          return goesOn ? 1 : 0
        }, CallbackBox.retain(tick), { releaseBox($0) })
    }

    /// Runs `action` when a key, such as `<Control>n`, is pressed with the focus inside this
    /// widget.
    public func onKey(_ accelerator: String, _ action: @escaping @MainActor () -> Void) {
      handleKey(accelerator) {
        action()
        return true
      }
    }

    /// Like `onKey`, but `action` can return false to let other handlers have the key.
    func handleKey(_ accelerator: String, _ action: @escaping @MainActor () -> Bool) {
      guard let trigger = gtk_shortcut_trigger_parse_string(accelerator) else { return }
      let callback: OpaquePointer = gtk_callback_action_new(
        { _, _, box in
          var isHandled = false
          CallbackBox<@MainActor () -> Bool>.open(box) { isHandled = $0() }
          return isHandled ? 1 : 0
        }, CallbackBox.retain(action), { releaseBox($0) })
      let controller: OpaquePointer = gtk_shortcut_controller_new()
      gtk_shortcut_controller_add_shortcut(controller, gtk_shortcut_new(trigger, callback))
      gtk_widget_add_controller(pointer, controller)
    }
  }
#endif
