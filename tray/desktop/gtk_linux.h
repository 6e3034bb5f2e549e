#include <gtk/gtk.h>

// start_gtk returns FALSE if there is no display.
gboolean start_gtk(void);

// copy_text may be called from any thread, and frees text.
void copy_text(char *text);

void show_notice(const char *title, const char *text);

// ask returns a GtkResponseType.
int ask(const char *title, const char *text, const char *yes, const char *no, const char *cancel, int settle_ms);

// choose returns NULL if the person cancels.
char *choose(const char *title, const char *name, GtkFileChooserAction action);
