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
    // The priority is below that of redrawing, so that a busy main actor cannot freeze the window.
    g_unix_fd_add_full(
      G_PRIORITY_DEFAULT_IDLE, mainQueueHandle(), G_IO_IN,
      { handle, _, _ in
        var wakeUps: UInt64 = 0
        _ = read(handle, &wakeUps, MemoryLayout<UInt64>.size)
        drainMainQueue(nil)
        return 1
      }, nil, nil)
  }
#endif
