#include "gtk_linux.h"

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
