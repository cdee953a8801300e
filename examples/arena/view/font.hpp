#pragma once

// A font of capitals and digits.

#include <array>
#include <cstddef>
#include <string_view>

namespace arena::font {

inline constexpr std::size_t WIDTH = 5;
inline constexpr std::size_t HEIGHT = 7;
inline constexpr std::size_t ADVANCE = WIDTH + 1;
inline constexpr std::size_t PER_STRIP = 16;
inline constexpr std::string_view LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:+-/< ?";

inline constexpr std::array<std::string_view, 3 * HEIGHT> STRIPS{
    " ###  ####   #### ####  ##### #####  #### #   #  ###      # #   # #     #   # #   #  ###  #### ",
    "#   # #   # #     #   # #     #     #     #   #   #       # #  #  #     ## ## ##  # #   # #   #",
    "#   # #   # #     #   # #     #     #     #   #   #       # # #   #     # # # # # # #   # #   #",
    "##### ####  #     #   # ####  ####  #  ## #####   #       # ##    #     # # # #  ## #   # #### ",
    "#   # #   # #     #   # #     #     #   # #   #   #       # # #   #     #   # #   # #   # #    ",
    "#   # #   # #     #   # #     #     #   # #   #   #   #   # #  #  #     #   # #   # #   # #    ",
    "#   # ####   #### ####  ##### #      #### #   #  ###   ###  #   # ##### #   # #   #  ###  #    ",

    " ###  ####   #### ##### #   # #   # #   # #   # #   # #####  ###    #   ####  ####  #   # #####",
    "#   # #   # #       #   #   # #   # #   # #   # #   #     # #   #  ##       #     # #   # #    ",
    "#   # #   # #       #   #   # #   # #   #  # #   # #     #  #  ##   #       #     # #   # #    ",
    "#   # ####   ###    #   #   # #   # # # #   #     #     #   # # #   #    ###   ###  ##### #### ",
    "# # # #  #      #   #   #   #  # #  # # #  # #    #    #    ##  #   #   #         #     #     #",
    "#  #  #   #     #   #   #   #  # #  ## ## #   #   #   #     #   #   #   #         #     #     #",
    " ## # #   # ####    #    ###    #   #   # #   #   #   #####  ###   ###  ##### ####      # #### ",

    " ###  #####  ###   ###                              #    #         ### ",
    "#         # #   # #   #         #     #             #   #         #   #",
    "#        #  #   # #   #               #            #   #              #",
    "####    #    ###   ####             #####  ###    #   #             ## ",
    "#   #   #   #   #     #               #          #     #            #  ",
    "#   #   #   #   #     #         #     #         #       #              ",
    " ###    #    ###   ###    #                     #        #          #  ",
};

/// Small letters are drawn as capitals, and unknown ones as a question mark.
inline bool isInked(char letter, std::size_t column, std::size_t row) {
    const char capital = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    const std::size_t found = LETTERS.find(capital);
    const std::size_t glyph = found != std::string_view::npos ? found : LETTERS.size() - 1;
    return STRIPS[(glyph / PER_STRIP * HEIGHT) + row][(glyph % PER_STRIP * ADVANCE) + column] == '#';
}

} // namespace arena::font
