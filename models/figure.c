#include "models/figure.h"

#include <stdio.h>

const char *basis_name(Basis basis)
{
    static const char *const names[] = {"", "measured", "scaled", "assumed", "stated"};
    return names[basis];
}

const char *bound_name(Bound bound)
{
    static const char *const names[] = {"", "at-least", "at-most"};
    return names[bound];
}

NumberText figure_text(Figure figure)
{
    static const char *const bounds[] = {"", ">=", "<="};
    NumberText out = {""};
    if (figure_known(figure))
        snprintf(out.text, sizeof out.text, "%s%s%.40s", bounds[figure.bound],
                 figure.basis == BASIS_ASSUMED ? "~" : "", number_short(figure.value).text);
    return out;
}
