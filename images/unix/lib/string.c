/* Strings that grow. */
#include "command.h"
#include <stdlib.h>
#include <string.h>

void string_reserve(struct string *s, size_t more)
{
	if (s->length + more < more)
		die("out of memory");
	s->text = make_room(s->text, s->length + more, &s->capacity, 1);
	s->text[s->length] = '\0';
}

void string_cut(struct string *s, size_t length)
{
	s->length = length;
	string_reserve(s, 0);
}

void string_add_char(struct string *s, int c)
{
	if (s->length + 1 >= s->capacity)
		string_reserve(s, 1);
	s->text[s->length++] = c;
	s->text[s->length] = '\0';
}

void string_add_bytes(struct string *s, const char *bytes, size_t length)
{
	string_reserve(s, length);
	memcpy(s->text + s->length, bytes, length);
	s->text[s->length += length] = '\0';
}

void string_add(struct string *s, const char *text) { string_add_bytes(s, text, strlen(text)); }

void string_add_words(struct string *s, char **words)
{
	for (string_reserve(s, 0); *words != NULL; words++) {
		string_add(s, *words);
		if (words[1] != NULL)
			string_add_char(s, ' ');
	}
}

void string_free(struct string *s)
{
	free(s->text);
	s->text = NULL;
	s->length = s->capacity = 0;
}
