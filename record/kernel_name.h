/* Kernel names: demangling, and the forms in which two tools' spellings can be compared. */
#ifndef RECORD_KERNEL_NAME_H
#define RECORD_KERNEL_NAME_H

/* Each returns a string for the caller to free. */

/* The demangled name, or a copy of `symbol` if it is not mangled. The one user of libiberty. */
char *kernel_demangle(const char *symbol);
/* "ns::scan<float, 4>" from "void ns::scan<float, 4>(float*, int)". */
char *kernel_without_signature(const char *demangled);
/*
 * The same for every tool's spelling of one kernel: no return type, blanks, const, or types on
 * template values, which nvprof writes as <int=4> and Nsight Compute as <(int)4>.
 */
char *kernel_key(const char *demangled);

#endif
