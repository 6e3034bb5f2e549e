#include "gtk_linux.h"

// On a tray without D-Bus, GTK places the menu by the size it had when it was last shown, so one
// that has grown since is cut off behind scroll arrows. Without its window, it is measured anew.
static gboolean forget_size(gpointer menu) {
	if (!gtk_widget_get_visible(menu)) {
		gtk_widget_unrealize(gtk_widget_get_toplevel(menu));
	}
	return G_SOURCE_REMOVE;
}

static gboolean on_hide(GSignalInvocationHint *hint, guint count, const GValue *arguments, gpointer data) {
	if (GTK_IS_MENU(g_value_get_object(arguments))) {
		g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, forget_size, g_value_dup_object(arguments), g_object_unref);
	}
	return TRUE;
}

gboolean start_gtk(void) {
	if (!gtk_init_check(NULL, NULL)) {
		return FALSE;
	}
	g_type_class_ref(GTK_TYPE_MENU);
	g_signal_add_emission_hook(g_signal_lookup("hide", GTK_TYPE_MENU), 0, on_hide, NULL, NULL);
	return TRUE;
}

static gboolean set_clipboard(gpointer text) {
	gtk_clipboard_set_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), text, -1);
	return G_SOURCE_REMOVE;
}

void copy_text(char *text) {
	g_idle_add_full(G_PRIORITY_DEFAULT, set_clipboard, text, free);
}

static GtkDialog *message_box(const char *title, const char *text, GtkMessageType type, GtkButtonsType buttons) {
	GtkWidget *box = gtk_message_dialog_new(NULL, 0, type, buttons, "%s", text);
	gtk_window_set_title(GTK_WINDOW(box), title);
	gtk_window_set_keep_above(GTK_WINDOW(box), TRUE);
	return GTK_DIALOG(box);
}

void show_notice(const char *title, const char *text) {
	gtk_dialog_run(message_box(title, text, GTK_MESSAGE_WARNING, GTK_BUTTONS_OK));
}

static void offer_answers(GtkDialog *box, gboolean offered) {
	gtk_dialog_set_response_sensitive(box, GTK_RESPONSE_YES, offered);
	gtk_dialog_set_response_sensitive(box, GTK_RESPONSE_NO, offered);
}

static gboolean settled(gpointer box) {
	offer_answers(box, TRUE);
	return G_SOURCE_REMOVE;
}

int ask(const char *title, const char *text, const char *yes, const char *no, const char *cancel, int settle_ms) {
	GtkDialog *box = message_box(title, text, GTK_MESSAGE_QUESTION, GTK_BUTTONS_NONE);
	gtk_dialog_add_buttons(box, cancel, GTK_RESPONSE_CANCEL, no, GTK_RESPONSE_NO, yes, GTK_RESPONSE_YES, NULL);
	gtk_window_set_focus_on_map(GTK_WINDOW(box), FALSE);
	offer_answers(box, FALSE);
	gtk_widget_show_now(GTK_WIDGET(box));
	g_timeout_add(settle_ms, settled, box);
	return gtk_dialog_run(box);
}

char *choose(const char *title, const char *name, GtkFileChooserAction action) {
	GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(title, NULL, action, NULL, NULL));
	if (action == GTK_FILE_CHOOSER_ACTION_SAVE) {
		gtk_file_chooser_set_current_name(chooser, name);
		gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
	}
	if (gtk_native_dialog_run(GTK_NATIVE_DIALOG(chooser)) != GTK_RESPONSE_ACCEPT) {
		return NULL;
	}
	return gtk_file_chooser_get_filename(chooser);
}
