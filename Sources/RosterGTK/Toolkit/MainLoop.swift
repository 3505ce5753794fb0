#if GTK
  import Glibc

  // These two functions are private to Dispatch, which provides them for Foundation's run loop. The
  // first returns a file descriptor that is readable when the main queue has work, and the second
  // runs that work.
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
        // Reading the descriptor resets it, so that GLib does not call again until there is more
        // work.
        var wakeUps: UInt64 = 0
        _ = read(handle, &wakeUps, MemoryLayout<UInt64>.size)
        drainMainQueue(nil)
        MainActor.assumeIsolated(letDrawingGoFirst)
        return 1
      }, nil, nil)
  }

  /// GLib's id for the event source that runs the main actor; 0 until it is installed.
  @MainActor private var mainQueueSource: guint = 0
  /// GLib's id for the timer that restores the main actor's priority; 0 while none is running.
  @MainActor private var turnTimer: guint = 0

  /// Lowers the main actor's priority for a few milliseconds, so that it takes turns with drawing.
  ///
  /// Of the sources that are ready, GLib runs only those with the highest priority. If the main
  /// actor always ranked above drawing, a busy main actor would freeze the window. If it always
  /// ranked below, an animation that is slow to draw would freeze the main actor.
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
