#nullable enable
using System;

namespace Lorepack
{
    /// <summary>
    /// The part of the results that is wanted. Skip and Take combine as they do in LINQ.
    /// </summary>
    internal readonly struct Page
    {
        public static readonly Page All = new(0, int.MaxValue);

        public readonly nuint Offset;
        public readonly nuint Limit;

        private Page(long offset, long limit)
        {
            Offset = (nuint)Math.Min(offset, int.MaxValue);
            Limit = (nuint)Math.Max(limit, 0);
        }

        /// <summary>
        /// Refuses a filter or a sort that comes after Skip or Take. In LINQ, such a step would
        /// apply only to the page, but here it would apply to all the records.
        /// </summary>
        public void ThrowIfPaged(string step)
        {
            if (Offset > 0 || Limit < int.MaxValue)
            {
                throw new InvalidOperationException($"Call {step} before Skip and Take.");
            }
        }

        public Page Skip(int count)
        {
            int skipped = Math.Max(count, 0);
            return new Page((long)Offset + skipped, (long)Limit - skipped);
        }

        public Page Take(int count) => new((long)Offset, Math.Min((long)Limit, count));
    }
}
