#nullable enable

namespace Lorepack
{
    /// <summary>The kind of a value.</summary>
    public enum ValueKind
    {
        /// <summary>No value.</summary>
        Null,
        /// <summary>A bool.</summary>
        Bool,
        /// <summary>An integer of any type but u64.</summary>
        Int,
        /// <summary>A u64.</summary>
        UInt64,
        /// <summary>An f32 or an f64.</summary>
        Float,
        /// <summary>A string that is the same in every language.</summary>
        String,
        /// <summary>A translated text.</summary>
        Text,
        /// <summary>Compact JSON.</summary>
        Json,
        /// <summary>One of an enum's values, which has a name and a number.</summary>
        Enum,
        /// <summary>A struct.</summary>
        Struct,
        /// <summary>A union's tag and its variant's fields.</summary>
        Union,
        /// <summary>A reference to a record of a table.</summary>
        Ref,
        /// <summary>A list.</summary>
        List,
        /// <summary>A list of structs, each with a key and a value.</summary>
        Map,
        /// <summary>A type from a later version of lorepack.</summary>
        Unknown,
    }
}
