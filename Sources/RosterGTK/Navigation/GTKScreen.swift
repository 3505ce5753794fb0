#if GTK
  /// One screen, as a view controller is in UIKit. A navigator keeps it while it is shown.
  @MainActor open class GTKScreen {
    /// The whole screen.
    public let widget: Widget
    /// Its `AdwHeaderBar`, which takes the screen's buttons.
    public let header: Widget = .init(adw_header_bar_new())
    let backButton: Widget = .init(gtk_button_new_from_icon_name("go-previous-symbolic"))
    weak var navigator: GTKNavigator?

    /// Shows `content` below a header bar, which has a back button wherever one is needed.
    public init(title: String, content: Widget) {
      widget = Widget(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0))
      gtk_box_append(widget.cast(), header.pointer)
      gtk_box_append(widget.cast(), content.pointer)
      gtk_widget_set_vexpand(content.pointer, 1)
      adw_header_bar_set_title_widget(header.opaque, adw_window_title_new(title, ""))
      adw_header_bar_pack_start(header.opaque, backButton.pointer)
      backButton.setName("Back")
      gtk_widget_set_visible(backButton.pointer, 0)
      backButton.on("clicked") { [weak self] in self?.navigator?.goBack() }
    }

    /// Makes a screen with no header bar, for a navigator.
    init(bare widget: Widget) { self.widget = widget }
  }
#endif
