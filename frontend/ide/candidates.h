// The names that would be found where the checker is looking for one.
#pragma once

#include <string>
#include <vector>

#include "frontend/ide/role.h"
#include "frontend/sema/program.h"

namespace umber::ide {

struct Candidate {
    std::string name;
    Role role = Role::Keyword;
    std::string detail;
    std::string documentation;
};

struct Candidates {
    std::vector<Candidate> list;   ///< The nearest first: variables before items, and fields before methods.
    bool depends_on_word = false;  ///< Whether typing more of the word can bring others.
};

/// `typed` is the word so far. In a `use`, names of every kind are wanted.
Candidates candidates_for(sema::Program& program, const sema::Search& search, std::string_view typed, bool is_import);

}  // namespace umber::ide
