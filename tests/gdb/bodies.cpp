// The printers read these too, so they need debug information, as they have in a game's debug build.
#include <gamekit/ecs.ipp>
