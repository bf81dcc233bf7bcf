#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lorepack.Interop
{
    /// <summary>
    /// An arena for the strings and arrays that one call passes to the library. It creates no
    /// garbage: it fills a buffer on the caller's stack, and puts whatever does not fit on the
    /// native heap.
    /// </summary>
    internal readonly unsafe ref struct Arguments
    {
        public const int StackWords = 32;
        private const int HeaderWords = 2;

        /// <summary>
        /// The caller's buffer. The arena's state is in its first two words, so that this struct
        /// can be read-only and its copies share that state.
        /// </summary>
        private readonly long* stack;

        /// <param name="stack">A buffer of <see cref="StackWords"/> words from stackalloc.</param>
        public Arguments(Span<long> stack)
        {
            // Stack memory never moves, so the pointer stays valid after the fixed block.
            fixed (long* words = stack)
            {
                this.stack = words;
            }
            UsedWords = HeaderWords;
            NewestBlock = 0;
        }

        /// <summary>
        /// The number of the buffer's words that are in use, including the header.
        /// </summary>
        private ref long UsedWords => ref stack[0];

        /// <summary>
        /// The address of the newest heap block, or 0. The blocks form a linked list: each starts
        /// with the address of the one before it.
        /// </summary>
        private ref long NewestBlock => ref stack[1];

        public Str Add(string text)
        {
            if (text is null)
            {
                throw new ArgumentNullException(nameof(text));
            }
            return Add(text.AsSpan());
        }

        public Str Add(ReadOnlySpan<char> text)
        {
            // An empty span has no address, which GetBytes would refuse.
            if (text.IsEmpty)
            {
                return default;
            }
            int capacity = Encoding.UTF8.GetMaxByteCount(text.Length);
            byte* bytes = Reserve<byte>(capacity);
            fixed (char* units = &MemoryMarshal.GetReference(text))
            {
                int length = Encoding.UTF8.GetBytes(units, text.Length, bytes, capacity);
                return new Str { Data = bytes, Length = (nuint)length };
            }
        }

        public Str* Add(string[] texts)
        {
            Str* array = Reserve<Str>(texts.Length);
            for (int index = 0; index < texts.Length; index++)
            {
                array[index] = Add(texts[index]);
            }
            return array;
        }

        public RawValue* Add(Scalar[] values)
        {
            RawValue* array = Reserve<RawValue>(values.Length);
            for (int index = 0; index < values.Length; index++)
            {
                array[index] = values[index].ToRaw(this);
            }
            return array;
        }

        public void Dispose()
        {
            while (NewestBlock != 0)
            {
                long* block = (long*)NewestBlock;
                NewestBlock = block[0];
                Marshal.FreeHGlobal((IntPtr)block);
            }
        }

        public T* Reserve<T>(int count) where T : unmanaged
        {
            long bytes = (long)count * sizeof(T);
            long words = (bytes + sizeof(long) - 1) / sizeof(long);
            long start = UsedWords;
            if (start + words <= StackWords)
            {
                UsedWords = start + words;
                return (T*)(stack + start);
            }
            long* block = (long*)Marshal.AllocHGlobal(new IntPtr(sizeof(long) * (1 + words)));
            block[0] = NewestBlock;
            NewestBlock = (long)block;
            return (T*)(block + 1);
        }
    }
}
