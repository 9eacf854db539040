/* The static library links and runs beside another Rust static library. */

#include "../fixtures.h"

size_t neighbour_digits(uint32_t number);

int main(void)
{
    slk_shader *shaders[] = {sample_shader(SLK_STAGE_VERTEX), sample_shader(SLK_STAGE_FRAGMENT)};
    CHECK_EQ(neighbour_digits(12345), 5);
    CHECK_EQ(neighbour_digits(0), 0);
    CHECK_OK(slk_link_pipeline(shaders, 2, NULL, NULL, &error));
    CHECK_EQ(count_slots(shaders[1], SLK_MODE_IN), 1);
    destroy_shaders(shaders, 2);
    return 0;
}
