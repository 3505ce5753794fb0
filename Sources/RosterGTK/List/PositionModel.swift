#if GTK
  import RosterList

  /// A `GListModel` that knows only how many rows there are, so it costs the same at any length.
  ///
  /// Its items are blank. A cell finds its row by position, and `GTKList` keeps selection by id.
  @MainActor final class PositionModel {
    /// The memory layout of the `GObject`: its parent's fields, and then the count.
    private struct PositionModelInstance {
      var parent: GObject
      var count: guint
    }

    nonisolated(unsafe) let pointer: OpaquePointer

    init() { pointer = OpaquePointer(g_object_new_with_properties(Self.type, 0, nil, nil)) }

    deinit { g_object_unref(UnsafeMutableRawPointer(pointer)) }

    var count: Int { Int(UnsafePointer<PositionModelInstance>(pointer).pointee.count) }

    func apply(_ step: ListStep) {
      switch step {
      case .remove(let range): resize(at: range.lowerBound, by: -range.count)
      case .insert(let range): resize(at: range.lowerBound, by: range.count)
      case .move(let from, let to):
        resize(at: from, by: -1)
        resize(at: to, by: 1)
      case .refresh: break
      }
    }

    /// Adds rows at `position`, or removes them if `change` is negative. Doing both in one signal
    /// would make GTK search every new row for the old ones.
    func resize(at position: Int, by change: Int) {
      guard change != 0 else { return }
      UnsafeMutablePointer<PositionModelInstance>(pointer).pointee.count = guint(count + change)
      g_list_model_items_changed(
        pointer, guint(position), guint(max(-change, 0)), guint(max(change, 0)))
    }

    /// Registers the class with GObject, on first use.
    private static let type: GType = {
      let type: GType = g_type_register_static_simple(
        g_object_get_type(), "RosterPositionModel", guint(MemoryLayout<GObjectClass>.size), nil,
        guint(MemoryLayout<PositionModelInstance>.stride), nil, GTypeFlags(rawValue: 0))
      var info = GInterfaceInfo()
      info.interface_init = { table, _ in
        guard let table = table?.assumingMemoryBound(to: GListModelInterface.self) else { return }
        table.pointee.get_item_type = { _ in g_object_get_type() }
        table.pointee.get_n_items = { UnsafePointer<PositionModelInstance>($0)?.pointee.count ?? 0 }
        table.pointee.get_item = { model, position in
          guard position < g_list_model_get_n_items(model) else { return nil }
          return UnsafeMutableRawPointer(
            g_object_new_with_properties(g_object_get_type(), 0, nil, nil))
        }
      }
      g_type_add_interface_static(type, g_list_model_get_type(), &info)
      return type
    }()
  }
#endif
