#nullable enable
using System;

namespace Lorepack
{
    /// <summary>Helps queries and searches to gather their steps.</summary>
    internal static class Steps
    {
        /// <summary>
        /// Returns a copy of the array with one more step. Earlier builders still use the old array.
        /// </summary>
        public static T[] Append<T>(T[] steps, T step)
        {
            var longer = new T[steps.Length + 1];
            Array.Copy(steps, longer, steps.Length);
            longer[steps.Length] = step;
            return longer;
        }
    }
}
