#if GTK
  import Glibc

  // These two are private to Dispatch, which offers them to Foundation's run loop.
  @_silgen_name("_dispatch_get_main_queue_handle_4CF")
  private func mainQueueHandle() -> Int32
  @_silgen_name("_dispatch_main_queue_callback_4CF")
  private func drainMainQueue(_ message: UnsafeMutableRawPointer?)

  /// Lets tasks on the main actor run while GTK's loop does.
  ///
  /// Call it once before the loop starts, from a `main` that is not `async`.
  @MainActor public func runMainActorInGTKLoop() {
    guard mainQueueSource == 0 else { return }
    mainQueueSource = g_unix_fd_add_full(
      G_PRIORITY_DEFAULT, mainQueueHandle(), G_IO_IN,
      { handle, _, _ in
        var wakeUps: UInt64 = 0
        _ = read(handle, &wakeUps, MemoryLayout<UInt64>.size)
        drainMainQueue(nil)
        MainActor.assumeIsolated(letDrawingGoFirst)
        return 1
      }, nil, nil)
  }

  /// GLib's ids of the source that runs the main actor, and of the timer that gives it its turn back.
  @MainActor private var mainQueueSource: guint = 0
  @MainActor private var turnTimer: guint = 0

  /// GLib runs only the sources of the highest priority that are ready. Above redrawing, a busy main
  /// actor would freeze the window. Below it, an animation that is slow to draw would freeze the main
  /// actor. So they take turns: after it has run, the main actor gives way for a few milliseconds.
  @MainActor private func letDrawingGoFirst() {
    guard turnTimer == 0 else { return }
    setMainActorPriority(G_PRIORITY_DEFAULT_IDLE)
    turnTimer = g_timeout_add(
      8,
      { _ in
        MainActor.assumeIsolated {
          turnTimer = 0
          setMainActorPriority(G_PRIORITY_DEFAULT)
        }
        return 0
      }, nil)
  }

  @MainActor private func setMainActorPriority(_ priority: gint) {
    g_source_set_priority(g_main_context_find_source_by_id(nil, mainQueueSource), priority)
  }
#endif
