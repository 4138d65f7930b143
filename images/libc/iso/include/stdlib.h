#ifndef _STDLIB_H
#define _STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 32767
#define MB_CUR_MAX 1

typedef struct {
	int quot, rem;
} div_t;

typedef struct {
	long quot, rem;
} ldiv_t;

double atof(const char *), strtod(const char *, char **);
int atoi(const char *);
long atol(const char *), strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
#ifdef _LLONG_MAX
long long atoll(const char *), strtoll(const char *, char **, int), llabs(long long);
unsigned long long strtoull(const char *, char **, int);
#endif

int rand(void);
void srand(unsigned);

void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t);
void free(void *);

void abort(void), exit(int);
int atexit(void (*)(void));
char *getenv(const char *);
int putenv(char *);
int system(const char *);
char *mktemp(char *);
int mkstemp(char *);

void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));

int abs(int);
long labs(long);
div_t div(int, int);
ldiv_t ldiv(long, long);

int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

#endif
